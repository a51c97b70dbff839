//! The `cavil` program.

fn main() -> std::process::ExitCode {
    // On Linux this is the running program even after its file was replaced by an upgrade.
    let itself = match std::path::Path::new("/proc/self/exe") {
        link if link.exists() => link.to_owned(),
        _ => std::env::current_exe().unwrap_or("cavil".into()),
    };
    cavil_cli::main(std::env::args_os().collect(), &[itself.into()]).into()
}
