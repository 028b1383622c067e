//! `cargo bench` measures a generated repository and a large cluster. `cargo bench -- FOLDER` measures that folder, and
//! with `--against=BINARY` compares a cold run with that of another build.
//!
//! The commands of a comparison take turns, so that a busy machine slows both alike.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod editor;
mod generate;
mod layouts;
mod stress;

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

const TAINTLINT: &str = env!("CARGO_BIN_EXE_taintlint");

struct Cost {
    cpu_milliseconds: f64,
    peak_mebibytes: f64,
}

fn run_once(folder: &Path, words: &[&str]) -> io::Result<Cost> {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .current_dir(folder)
        .env("TAINTLINT_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let usage = command
        .spawn()
        .map_err(|error| io::Error::other(format!("cannot run {}: {error}", words[0])))?
        .wait4()?;
    if !matches!(usage.status.code(), Some(0 | 1)) {
        return Err(io::Error::other(format!(
            "{} failed: {}",
            words.join(" "),
            usage.status
        )));
    }
    let cpu = usage.rusage.utime + usage.rusage.stime;
    Ok(Cost {
        cpu_milliseconds: cpu.as_secs_f64() * 1e3,
        peak_mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

/// The median CPU time and the highest peak of memory, for each command.
fn measure<const N: usize>(
    rounds: usize,
    commands: [(&Path, &[&str]); N],
) -> io::Result<[Cost; N]> {
    let mut costs: [Vec<Cost>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..rounds {
        for (each, (folder, words)) in costs.iter_mut().zip(commands) {
            each.push(run_once(folder, words)?);
        }
    }
    Ok(costs.map(|mut runs| {
        runs.sort_by(|one, other| one.cpu_milliseconds.total_cmp(&other.cpu_milliseconds));
        Cost {
            peak_mebibytes: runs
                .iter()
                .map(|run| run.peak_mebibytes)
                .fold(0.0, f64::max),
            ..runs.swap_remove(rounds / 2)
        }
    }))
}

fn against_ripgrep(title: &str, folder: &Path) -> io::Result<()> {
    let [own, ripgrep] = measure(
        101,
        [
            (folder, &[TAINTLINT, "--no-render", "."]),
            (folder, &["rg", "-c", "tolerations", "."]),
        ],
    )?;
    let own = own.cpu_milliseconds;
    let ripgrep = ripgrep.cpu_milliseconds;
    println!(
        "{title}: {own:.1} ms of CPU, against {ripgrep:.1} ms for `rg -c tolerations`: {:.2} times",
        own / ripgrep
    );
    Ok(())
}

fn warm_run(folder: &Path) -> io::Result<()> {
    let [cold] = measure(1, [(folder, &[TAINTLINT, "--no-cache", "."])])?;
    run_once(folder, &[TAINTLINT, "."])?;
    let [warm, unrendered] = measure(
        11,
        [
            (folder, &[TAINTLINT, "."]),
            (folder, &[TAINTLINT, "--no-render", "."]),
        ],
    )?;
    println!(
        "with renders: {:.0} ms of CPU cold and {:.0} ms warm, against {:.0} ms with --no-render: {:.2} times",
        cold.cpu_milliseconds,
        warm.cpu_milliseconds,
        unrendered.cpu_milliseconds,
        warm.cpu_milliseconds / unrendered.cpu_milliseconds
    );
    Ok(())
}

fn cold_run_against(other: &str, folder: &Path) -> io::Result<()> {
    let [own, others] = measure(
        7,
        [
            (folder, &[TAINTLINT, "--no-cache"]),
            (folder, &[other, "--no-cache"]),
        ],
    )?;
    let (own, others) = (own.cpu_milliseconds, others.cpu_milliseconds);
    println!(
        "a cold run: {own:.0} ms of CPU, against {others:.0} ms for {other}: {:.2} times",
        own / others
    );
    Ok(())
}

fn growing_repositories() -> io::Result<()> {
    type Layout = fn(&Path, usize) -> io::Result<()>;
    let init: &[&str] = &[
        "sh",
        "-c",
        "rm -f .taintlint.yaml && exec \"$0\" init --no-render",
        TAINTLINT,
    ];
    let cases: [(&str, Layout, usize, &[&str]); 3] = [
        ("`init` on 300 clusters", layouts::clusters, 300, init),
        ("`init` on 1,000 charts", layouts::charts, 1_000, init),
        (
            "`--since` on a renamed folder of 3,000 files",
            layouts::renamed_folder,
            3_000,
            &[TAINTLINT, "--since=main", "new"],
        ),
    ];
    for (title, lay_out, size, words) in cases {
        let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
        lay_out(small.path(), size / 10)?;
        lay_out(large.path(), size)?;
        let [small, large] = measure(5, [(small.path(), words), (large.path(), words)])?;
        print_growth(title, &small, &large);
    }
    Ok(())
}

fn scaling(scratch: &Path) -> io::Result<()> {
    let small = scratch.join("small");
    let large = scratch.join("large");
    generate::cluster(&small, 500, 5_000)?;
    generate::cluster(&large, 5_000, 50_000)?;
    let lint: &[&str] = &[TAINTLINT, "--inventory", "nodes.json", "manifests"];
    let [small_cost, large_cost] = measure(7, [(&small, lint), (&large, lint)])?;
    let dump = large.join("nodes.json").metadata()?.len() / 1_000_000;
    println!(
        "5,000 nodes ({dump} MB) and 50,000 workloads: {:.0} ms of CPU, against {:.0} ms for a tenth of both: {:.1} times; peak {:.0} MiB",
        large_cost.cpu_milliseconds,
        small_cost.cpu_milliseconds,
        large_cost.cpu_milliseconds / small_cost.cpu_milliseconds,
        large_cost.peak_mebibytes,
    );
    Ok(())
}

#[cfg(unix)]
fn live(scratch: &Path) -> io::Result<()> {
    let (small, large) = (scratch.join("small-api"), scratch.join("large-api"));
    generate::api_pages(&small, 500, 5_000)?;
    generate::api_pages(&large, 5_000, 50_000)?;
    let write: &[&str] = &["env", "PATH=.", TAINTLINT, "inventory", "--live"];
    let [small, large] = measure(3, [(&small, write), (&large, write)])?;
    print_growth(
        "`inventory --live` on 5,000 nodes and 50,000 pods",
        &small,
        &large,
    );
    Ok(())
}

fn print_growth(title: &str, small: &Cost, large: &Cost) {
    println!(
        "{title}: {:.0} ms of CPU, against {:.0} ms for a tenth: {:.1} times; peak {:.0} MiB",
        large.cpu_milliseconds,
        small.cpu_milliseconds,
        large.cpu_milliseconds / small.cpu_milliseconds,
        large.peak_mebibytes
    );
}

/// Compares an input with one that has a tenth of its findings, expressions or cells.
fn growth(title: &str, inputs: [stress::Files; 2], arguments: &[&str]) -> io::Result<()> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    for (folder, files) in folders.iter().zip(inputs) {
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text)?;
        }
    }
    let words = [&[TAINTLINT], arguments].concat();
    let [small, large] = measure(
        5,
        folders.each_ref().map(|folder| (folder.path(), &words[..])),
    )?;
    print_growth(title, &small, &large);
    Ok(())
}

fn stress_inputs() -> io::Result<()> {
    for format in [
        "text", "json", "sarif", "github", "gitlab", "junit", "markdown",
    ] {
        let title = format!("10,000 findings on one line of JSON, as {format}");
        growth(
            &title,
            [1_000, 10_000].map(stress::minified_findings),
            &["--format", format],
        )?;
    }
    growth(
        "20,000 `NotIn` expressions",
        [2_000, 20_000].map(stress::not_in_expressions),
        &[],
    )?;
    growth(
        "an HTML matrix of 1,000 by 1,000",
        [316, 1_000].map(stress::square_matrix),
        &["matrix", "--format", "html"],
    )
}

fn edits() -> io::Result<()> {
    for (title, is_all_workloads) in [
        ("Deployments", true),
        ("manifests, a third of them Deployments", false),
    ] {
        let scratch = tempfile::tempdir()?;
        let manifest = generate::thousand_manifests(scratch.path(), is_all_workloads)?;
        for (what, file, words) in [
            ("a manifest", manifest, ["value: pool-", "value: Pool-"]),
            (
                "the inventory",
                scratch.path().join("cluster-taints.yaml"),
                ["=pool-1:", "=Pool-1:"],
            ),
        ] {
            let [edit, run] = editor::edit_against_run(TAINTLINT, scratch.path(), &file, words)?;
            println!(
                "an edit to {what} among 1,000 {title}: {edit:.1} ms, against {run:.1} ms for a full run: {:.2} times",
                edit / run
            );
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    if std::env::args().any(|argument| argument == "--edits") {
        return edits();
    }
    if let Some(folder) = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
    {
        if let Some(other) = std::env::args()
            .find_map(|argument| argument.strip_prefix("--against=").map(str::to_owned))
        {
            return cold_run_against(&other, Path::new(&folder));
        }
        against_ripgrep(&folder, Path::new(&folder))?;
        return warm_run(Path::new(&folder));
    }
    let scratch = tempfile::tempdir()?;
    generate::repository(&scratch.path().join("repository"))?;
    against_ripgrep("a generated repository", &scratch.path().join("repository"))?;
    scaling(scratch.path())?;
    #[cfg(unix)]
    live(scratch.path())?;
    growing_repositories()?;
    stress_inputs()?;
    edits()?;
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/example");
    let [one_file] = measure(101, [(&example, &[TAINTLINT, "manifests/web.yaml"])])?;
    println!(
        "one file with its inventory: {:.1} ms of CPU",
        one_file.cpu_milliseconds
    );
    println!(
        "binary: {:.1} MB",
        Path::new(TAINTLINT).metadata()?.len() as f64 / 1e6
    );
    Ok(())
}
