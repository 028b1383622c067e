//! Repositories that grow in their clusters, charts or renamed files.

use std::io;
use std::path::Path;
use std::process::Command;

fn write(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
    std::fs::write(path, text)
}

/// It has no pool, so each has a finding.
fn pod(number: usize) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: app-{number}}}\nspec:\n  nodeSelector: {{dedicated: web}}\n  containers: [{{name: app, image: app}}]\n"
    )
}

fn eksctl_config(name: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}}}\nmanagedNodeGroups:\n- name: general\n- name: web\n  labels: {{dedicated: web}}\n  taints: [{{key: dedicated, value: web, effect: NoSchedule}}]\n"
    )
}

/// Each has a folder with its pools and five pods.
pub fn clusters(folder: &Path, count: usize) -> io::Result<()> {
    for name in (0..count).map(|number| format!("site{number}")) {
        write(
            folder,
            &format!("clusters/{name}/eksctl.yaml"),
            &eksctl_config(&name),
        )?;
        for number in 0..5 {
            write(
                folder,
                &format!("clusters/{name}/apps/{number}.yaml"),
                &pod(number),
            )?;
        }
    }
    Ok(())
}

/// Each has values for two clusters.
pub fn charts(folder: &Path, count: usize) -> io::Result<()> {
    for cluster in ["staging", "prod"] {
        write(
            folder,
            &format!("clusters/{cluster}/eksctl.yaml"),
            &eksctl_config(cluster),
        )?;
        for number in 0..count {
            let description = format!("{{apiVersion: v2, name: app{number}, version: 1.0.0}}");
            write(
                folder,
                &format!("charts/app{number}/Chart.yaml"),
                &description,
            )?;
            write(
                folder,
                &format!("charts/app{number}/templates/pod.yaml"),
                &pod(number),
            )?;
            write(
                folder,
                &format!("charts/app{number}/values-{cluster}.yaml"),
                "replicas: 1\n",
            )?;
        }
    }
    Ok(())
}

/// The folder `new`, which was `old` on the branch `main`.
pub fn renamed_folder(folder: &Path, files: usize) -> io::Result<()> {
    write(folder, ".taintlint.yaml", "inventory: eksctl.yaml\n")?;
    write(folder, "eksctl.yaml", &eksctl_config("prod"))?;
    for number in 0..files {
        write(folder, &format!("old/{number}.yaml"), &pod(number))?;
    }
    for words in [
        "init --quiet --initial-branch=main",
        "add --all",
        "commit --quiet --message=first",
        "mv old new",
    ] {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
        ]);
        if !git
            .args(words.split(' '))
            .current_dir(folder)
            .status()?
            .success()
        {
            return Err(io::Error::other(format!("git {words} failed")));
        }
    }
    Ok(())
}
