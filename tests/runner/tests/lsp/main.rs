//! `osier lsp`: its features through Neovim, and the protocol's edges through a plain client.
mod agreement;
mod client;
mod half_typed;
mod protocol;

use runner::project::{Project, root};
use std::process::Command;

#[test]
fn neovim_gets_every_feature() {
    let project = Project::new(&[]);
    let output = Command::new("nvim")
        .args(["--clean", "--headless", "-n", "-l"])
        .arg(root().join("tests/runner/tests/lsp/neovim.lua"))
        .args([root(), project.compiler.clone()])
        .current_dir(project.folder.path())
        .env("OSIER_CACHE", project.path("cache"))
        .env("OSIER_STD", &project.std)
        .env("XDG_STATE_HOME", project.path("state"))
        .output()
        .expect("install Neovim 0.10 or later");
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && printed.contains("all passed"), "{printed}");
}
