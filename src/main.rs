//! The `oddtome` program.

fn main() -> std::process::ExitCode {
    oddtome::internal::main()
}
