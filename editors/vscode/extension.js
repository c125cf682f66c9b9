// Starts `osier lsp` once the workspace is trusted.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function start() {
  const command = vscode.workspace.getConfiguration("osier").get("command");
  const documentSelector = [
    { language: "osier", scheme: "file", pattern: "**/*.osr" },
    { language: "osier", scheme: "untitled" },
  ];
  client = new LanguageClient("osier", "Osier", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
}

exports.activate = (context) => {
  if (vscode.workspace.isTrusted) {
    return start();
  }
  context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(start));
};

exports.deactivate = () => client?.stop();
