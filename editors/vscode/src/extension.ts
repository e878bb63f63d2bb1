import * as os from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const NAME = "promptsieve";

let client: LanguageClient | undefined;
/** Restarts wait for one another, so that only one server ever runs. */
let lastRestart = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand(`${NAME}.restart`, restart),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration(`${NAME}.path`)) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has crashed, or never started, cannot be stopped.
  await old?.dispose().catch(() => undefined);
}

function restart(): Promise<void> {
  lastRestart = lastRestart.then(deactivate).then(start);
  return lastRestart;
}

async function start(): Promise<void> {
  const command = vscode.workspace.getConfiguration(NAME).get<string>("path") || NAME;
  // Windows looks for a program in the working directory first, so that must not be the workspace.
  const server = { command, args: ["lsp"], options: { cwd: os.homedir() } };
  // The server knows which files it reads.
  client = new LanguageClient(NAME, NAME, server, { documentSelector: [{ scheme: "file" }] });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install ${NAME}, or set "${NAME}.path".`);
  }
}
