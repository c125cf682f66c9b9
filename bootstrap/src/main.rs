//! `osier0`, stage 0 of the Osier toolchain: the command line.

#![allow(clippy::mutable_key_type, reason = "an `Id` is hashed by its address")]

#[macro_use]
mod diagnostic;
mod check;
mod codegen;
mod constant;
mod driver;
mod items;
mod lower;
mod source;
mod support;
mod syntax;
mod types;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use driver::{Job, carried, link, load};

/// The passes recurse over trees up to 25,000 levels deep. Only the part that is used is mapped.
const STACK_SIZE: usize = 1 << 30;

/// Compiles the core of the Osier language.
#[derive(Parser)]
#[command(name = "osier0", version)]
enum Request {
    #[command(flatten)]
    Compile(Command),
    /// Report the first syntax error of each file
    Parse {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// How to print an error
        #[arg(long, default_value = "human")]
        format: Format,
    },
    /// Build the self-hosted compiler from the sources inside osier0, and install it
    Bootstrap {
        /// The folder that gets bin/osier, lib/osier and share
        #[arg(long, value_name = "DIR")]
        prefix: PathBuf,
    },
}

#[derive(Subcommand)]
enum Command {
    /// Build an executable
    Build {
        #[command(flatten)]
        options: Options,
        /// Where to write it [default: the name of the file or folder, in the working folder]
        #[arg(short, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Print the result of a phase instead
        #[arg(long)]
        emit: Option<Emit>,
    },
    /// Build a program and run it
    Run {
        #[command(flatten)]
        options: Options,
        /// The program's own arguments
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Report the first error, without building
    Check {
        #[command(flatten)]
        options: Options,
    },
}

#[derive(Args)]
struct Options {
    /// A file, or a folder with main.osr or osier.toml
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Optimize
    #[arg(long)]
    release: bool,
    /// Link with a C library
    #[arg(short = 'l', value_name = "LIB", value_parser = NonEmptyStringValueParser::new())]
    libraries: Vec<String>,
    /// How to print an error
    #[arg(long, default_value = "human")]
    format: Format,
    /// Also check every body in the imported modules of std
    #[arg(long)]
    check_std: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    Tokens,
    Ast,
    Llvm,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
}

fn main() -> ExitCode {
    let request = Request::parse();
    let compiler =
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || serve(&request));
    compiler.expect("a thread for the compiler").join().unwrap_or_else(|_| {
        eprintln!("This is a fault in osier0. Please report it, with the source that causes it.");
        ExitCode::from(101)
    })
}

fn serve(request: &Request) -> ExitCode {
    match request {
        Request::Compile(command) => {
            let (Command::Build { options, .. }
            | Command::Run { options, .. }
            | Command::Check { options }) = command;
            execute(command, options).unwrap_or_else(|error| report(&error, options.format))
        }
        Request::Parse { files, format } => {
            let errors = files.iter().filter_map(|file| driver::syntax_tree(file).err());
            errors.fold(ExitCode::SUCCESS, |_, error| report(&error.into(), *format))
        }
        Request::Bootstrap { prefix } => carried::bootstrap(prefix)
            .map_or_else(|error| report(&error, Format::Human), |()| ExitCode::SUCCESS),
    }
}

fn report(error: &anyhow::Error, format: Format) -> ExitCode {
    match error.downcast_ref::<diagnostic::Error>() {
        Some(error) if format == Format::Json => _ = print(&error.to_json()),
        Some(error) => eprint!("{error}"),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}

fn execute(command: &Command, options: &Options) -> anyhow::Result<ExitCode> {
    let file = &load::main_file(&options.path);
    match command {
        Command::Build { emit: Some(Emit::Tokens), .. } => return print(&driver::tokens(file)?),
        Command::Build { emit: Some(Emit::Ast), .. } => return print(&driver::syntax_tree(file)?),
        _ => {}
    }
    let needs_main = !matches!(command, Command::Check { .. });
    let (std_root, unpacked) = driver::std_root()?;
    let job = Job { file, std_root, needs_main, checks_std: options.check_std };
    let machine = link::machine(options.release)?;
    // Freeing the module would only take time.
    let module = support::leak(driver::compile(&job, &machine)?);
    drop(unpacked);
    if needs_main {
        link::optimize(module, &machine, options.release)?;
    }
    match command {
        Command::Check { .. } => {}
        Command::Build { emit: Some(_), .. } => return print(&module.to_string()),
        Command::Build { output, .. } => {
            let output = output.clone().map_or_else(|| default_output(&options.path), Ok)?;
            let overwrites = output
                .canonicalize()
                .is_ok_and(|it| file.canonicalize().is_ok_and(|file| it == file));
            anyhow::ensure!(
                !overwrites,
                "{} is the source file; choose another with -o",
                output.display()
            );
            link::link(module, &machine, &output, &options.libraries)?;
        }
        Command::Run { arguments, .. } => {
            let executable = link::Scratch::beside(&std::env::temp_dir().join("osier0"), "run")?;
            link::link(module, &machine, &executable.0, &options.libraries)?;
            // This process becomes the program, which therefore cannot outlive it.
            let file = std::fs::File::open(&executable.0)?;
            let mut program =
                std::process::Command::new(format!("/proc/self/fd/{}", file.as_raw_fd()));
            program.arg0(&executable.0).args(arguments);
            drop(executable);
            return Err(program.exec()).context("cannot run the program");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn default_output(path: &Path) -> anyhow::Result<PathBuf> {
    Ok(path.canonicalize()?.file_stem().context("name the executable with -o")?.into())
}

fn print(text: &str) -> anyhow::Result<ExitCode> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
