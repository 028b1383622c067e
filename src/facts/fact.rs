//! What readers learn from a file. A reader adds facts, and no later step changes those of a source.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Finding, Gap, GapReason, Origin, Span, Str, Subject};
use crate::kube::{
    ClusterId, ClusterSettings, NodeCommand, Object, OtherNodes, Pool, Provisioner, Workload,
};
use crate::syntax::Value;

/// A type that one variant of `Fact` holds.
pub trait FactKind: Into<Fact> + 'static {
    fn of(fact: &Fact) -> Option<&Self>;
    fn of_mut(fact: &mut Fact) -> Option<&mut Self>;
}

/// Declares the enum, and makes the type in each variant a `FactKind`.
macro_rules! facts {
    ($($variant:ident($type:ty),)*) => {
        #[derive(Clone)]
        pub enum Fact {
            $($variant(Box<$type>),)*
        }

        $(impl From<$type> for Fact {
            fn from(value: $type) -> Self {
                Self::$variant(Box::new(value))
            }
        }

        impl FactKind for $type {
            fn of(fact: &Fact) -> Option<&Self> {
                if let Fact::$variant(value) = fact { Some(value) } else { None }
            }

            fn of_mut(fact: &mut Fact) -> Option<&mut Self> {
                if let Fact::$variant(value) = fact { Some(value) } else { None }
            }
        })*
    };
}

facts! {
    Workload(Workload),
    Object(Object),
    Deploys(Deployer),
    Pool(Pool),
    PoolLink(PoolLink),
    MissingPools(MissingPools),
    Settings(ClusterSettings),
    Command(NodeCommand),
    Finding(Finding),
    Gap(Gap),
    Remark(FileRemark),
}

/// An object that deploys something else, such as a HelmRelease.
#[derive(Clone)]
pub struct Deployer {
    /// Names the `Follower` that knows its fields.
    pub kind: &'static str,
    pub object: Value,
    pub subject: Arc<Subject>,
    /// Where a finding about it as a whole points.
    pub span: Span,
    /// The objects that the same template made, which no file holds as they are.
    pub made_with: Arc<[Value]>,
}

/// What one object says about a pool that another describes. Only the tool that adds one knows its type.
#[derive(Clone)]
pub struct PoolLink(Arc<dyn Any + Send + Sync>);

impl PoolLink {
    pub fn new(link: impl Any + Send + Sync) -> Self {
        Self(Arc::new(link))
    }
}

/// Pools that a cluster may have, and that its files do not show.
#[derive(Clone)]
pub struct MissingPools {
    pub span: Span,
    pub reason: GapReason,
    /// `None` is any cluster.
    pub cluster: Option<ClusterId>,
    /// The nodes, if only some pods can reach them.
    pub nodes: Option<OtherNodes>,
    /// Any pool of this provisioner closes the gap.
    pub closed_by: Option<Provisioner>,
}

impl MissingPools {
    pub fn new(span: Span, cluster: &Option<ClusterId>, reason: GapReason) -> Self {
        Self {
            span,
            reason,
            cluster: cluster.clone(),
            nodes: None,
            closed_by: None,
        }
    }

    pub fn concerns(&self, cluster: Option<&ClusterId>) -> bool {
        let both = self.cluster.as_ref().zip(cluster);
        both.is_none_or(|(own, other)| own.can_be(other))
    }

    /// Whether another file has shown the pools after all.
    pub fn is_among(&self, pools: &[Pool]) -> bool {
        self.closed_by.is_some() && pools.iter().any(|pool| pool.provisioner == self.closed_by)
    }
}

/// What a file holds that matters only once the run knows what uses the file.
#[derive(Clone)]
pub enum FileRemark {
    /// An object carries a `taintlint/ignore` annotation.
    Annotated(Arc<Subject>),
    /// The file holds Helm values that say something about placement.
    PlacingValues(PathBuf),
    /// The data of the ConfigMap or Secret at this place, with this name, has placement.
    PlacementInData(Span, Str),
    /// The file has a CustomResourceDefinition of this group.
    Definition(Str, Origin),
    CustomPlacement(CustomPlacement),
    /// An inventory holds objects besides its pools.
    OtherObjects,
}

/// The placement fields of one object of an unknown kind.
#[derive(Clone)]
pub struct CustomPlacement {
    pub subject: Arc<Subject>,
    pub api_version: Str,
    /// The keys that lead to each, with the place of the last.
    pub fields: Vec<(Vec<Str>, Span)>,
}

impl Fact {
    pub fn get<T: FactKind>(&self) -> Option<&T> {
        T::of(self)
    }
    /// Whether it belongs to the inventory of its own path, wherever its file is deployed.
    pub fn is_about_pools(&self) -> bool {
        match self {
            Self::Pool(_) | Self::PoolLink(_) | Self::MissingPools(_) | Self::Command(_) => true,
            Self::Gap(gap) => gap.reason.is_about_pools(),
            _ => false,
        }
    }

    fn has_span(&self) -> bool {
        match self {
            Self::Gap(_) | Self::Settings(_) => false,
            Self::Remark(remark) =>
            // A file on disk can be read again.
            {
                match **remark {
                    FileRemark::Definition(_, origin) => origin != Origin::Disk,
                    FileRemark::PlacementInData(..) | FileRemark::OtherObjects => false,
                    _ => true,
                }
            }
            _ => true,
        }
    }
}

/// Facts in the order in which they were read.
#[derive(Clone, Default)]
pub struct Facts(Vec<Fact>);

/// A position among facts, from which a reader can go through what it has added since.
#[derive(Clone, Copy, Default)]
pub struct Checkpoint(usize);

impl Facts {
    pub fn of(fact: impl Into<Fact>) -> Self {
        Self(vec![fact.into()])
    }

    pub fn push(&mut self, fact: impl Into<Fact>) {
        self.0.push(fact.into());
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of them points into the text that it was read from.
    pub fn has_spans(&self) -> bool {
        self.0.iter().any(Fact::has_span)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.0.iter()
    }

    pub fn all<T: FactKind>(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.since(Checkpoint::default())
    }

    pub fn all_mut<T: FactKind>(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        self.since_mut(Checkpoint::default())
    }

    pub fn has<T: FactKind>(&self) -> bool {
        self.has_since::<T>(Checkpoint::default())
    }

    pub fn has_other_objects(&self) -> bool {
        self.all()
            .any(|remark| matches!(remark, FileRemark::OtherObjects))
    }

    pub fn links<T: Any>(&self) -> impl Iterator<Item = &T> + Clone {
        self.all::<PoolLink>()
            .filter_map(|link| link.0.downcast_ref())
    }

    /// The clusters of the pools, those that are missing included.
    pub fn cluster_ids(&mut self) -> impl Iterator<Item = &mut ClusterId> {
        self.0.iter_mut().filter_map(|fact| match fact {
            Fact::Pool(pool) => pool.cluster.as_mut(),
            Fact::MissingPools(missing) => missing.cluster.as_mut(),
            _ => None,
        })
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.0.len())
    }

    pub fn since<T: FactKind>(
        &self,
        start: Checkpoint,
    ) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.0[start.0..].iter().filter_map(T::of)
    }

    pub fn since_mut<T: FactKind>(
        &mut self,
        start: Checkpoint,
    ) -> impl DoubleEndedIterator<Item = &mut T> {
        self.0[start.0..].iter_mut().filter_map(T::of_mut)
    }

    pub fn has_since<T: FactKind>(&self, start: Checkpoint) -> bool {
        self.since::<T>(start).next().is_some()
    }

    /// Takes back what a reader has tried out.
    pub fn discard_since<T: FactKind>(&mut self, start: Checkpoint) {
        self.0
            .extract_if(start.0.., |fact| T::of(fact).is_some())
            .for_each(drop);
    }

    pub fn retain<T: FactKind>(&mut self, is_kept: impl Fn(&T) -> bool) {
        self.0.retain(|fact| T::of(fact).is_none_or(&is_kept));
    }
}

impl<T: Into<Fact>> Extend<T> for Facts {
    fn extend<I: IntoIterator<Item = T>>(&mut self, facts: I) {
        self.0.extend(facts.into_iter().map(Into::into));
    }
}

impl<T: Into<Fact>> FromIterator<T> for Facts {
    fn from_iter<I: IntoIterator<Item = T>>(facts: I) -> Self {
        Self(facts.into_iter().map(Into::into).collect())
    }
}
