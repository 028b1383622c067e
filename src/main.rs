use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(taintlint::run(std::env::args_os()) as u8)
}
