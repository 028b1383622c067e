//! A lack of capacity, as `matrix` and `what-if` put it.

use serde_json::{Value, json};

use crate::scheduler::LackOfCapacity;

pub fn sentence(lack: LackOfCapacity) -> String {
    match lack {
        LackOfCapacity::Update => "its next update hangs, with no room for one more pod".to_owned(),
        LackOfCapacity::Together => {
            "it does not fit beside the other workloads that need the same pools".to_owned()
        }
        LackOfCapacity::Conflicts => {
            "it does not fit beside the pods that it must avoid".to_owned()
        }
        LackOfCapacity::Replicas { pending, capacity } => {
            format!(
                "there is room for only {capacity} of its {} replicas",
                pending + capacity
            )
        }
    }
}

pub fn add_json(workload: &mut Value, lack: Option<LackOfCapacity>) {
    workload["short_of_room"] = json!(lack.map(|lack| match lack {
        LackOfCapacity::Update => "update",
        LackOfCapacity::Together | LackOfCapacity::Conflicts | LackOfCapacity::Replicas { .. } =>
            "replicas",
    }));
    workload["room"] = match lack {
        Some(LackOfCapacity::Replicas { capacity, .. }) => capacity.into(),
        _ => Value::Null,
    };
}
