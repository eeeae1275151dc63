// Starts `plangate lsp` once a file that could belong to a plan is open.
const vscode = require("vscode");

const plans = require("./plans");
const program = require("./program");

const { commands, window, workspace } = vscode;

let extensionFolder;
let output;
let client;
let fault; // why there is no client, after an attempt to start one
let wasTold = false;
let queue = Promise.resolve();

function activate(context) {
  extensionFolder = context.extensionPath;
  const restart = (options) => inTurn(() => startAgain(options));
  context.subscriptions.push(
    commands.registerCommand("plangate.restart", () => restart({ wasAsked: true })),
    workspace.onDidOpenTextDocument((document) => inTurn(() => startFor(document))),
    workspace.onDidGrantWorkspaceTrust(() => restart({ wasAsked: false })),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("plangate.path")) restart({ wasAsked: false });
    }),
  );
  restart({ wasAsked: false });
}

function deactivate() {
  return inTurn(stop);
}

/** One step at a time, so that two events never start two servers. */
function inTurn(step) {
  queue = queue.then(step).catch((error) => console.error(error));
  return queue;
}

async function startAgain({ wasAsked }) {
  await stop();
  if (wasAsked) {
    await start();
    tellOfFault();
  }
  for (const document of workspace.textDocuments) await startFor(document);
}

async function startFor({ uri }) {
  if (client || wasTold || uri.scheme !== "file") return;
  const folder = workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  if (plans.isPlannedProject(uri.fsPath, folder)) {
    await start();
    tellOfFault();
  } else if (!fault && plans.mayBePlan(uri.fsPath)) {
    await start(); // in silence, since this project may have no plan
  }
}

async function start() {
  // Windows and version managers look for a program in the working folder, so that needs trust too.
  const trusted = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const cwd = trusted ?? extensionFolder;
  const command = program.command(workspace.getConfiguration("plangate").get("path"), trusted);
  output ??= window.createOutputChannel("plangate", { log: true });
  fault = await program.fault(command, cwd);
  if (fault) {
    output.error(advice());
    return;
  }
  // Loaded only now, so that a window with no plan does not pay for it.
  const { LanguageClient } = require("vscode-languageclient/node");
  const server = { command, args: ["lsp"], options: { cwd } };
  const documentSelector = plans.patterns().map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("plangate", server, { documentSelector, outputChannel: output });
  await client.start();
}

async function stop() {
  const old = client;
  client = undefined;
  fault = undefined;
  wasTold = false;
  if (old?.isRunning()) await old.stop().catch((error) => output.warn(error.message));
}

function advice() {
  return (
    `Plans are not checked: ${fault}. Install plangate with "${program.INSTALL}", ` +
    "or say where it is in the setting plangate.path."
  );
}

function tellOfFault() {
  if (!fault) return;
  wasTold = true;
  const buttons = {
    "Try again": () => commands.executeCommand("plangate.restart"),
    "Open the setting": () =>
      commands.executeCommand("workbench.action.openSettings", "plangate.path"),
  };
  window.showWarningMessage(advice(), ...Object.keys(buttons)).then((name) => buttons[name]?.());
}

module.exports = { activate, deactivate };
