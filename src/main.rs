use std::process::ExitCode;

/// Most of a run is spent building and dropping small trees, which the system allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(taintlint::run(std::env::args_os()) as u8)
}
