// Which program is plangate, and what to say if it does not run.
const { execFile } = require("child_process");
const os = require("os");
const path = require("path");
const { promisify } = require("util");

const INSTALL = "uv tool install git+https://github.com/OWNER/plangate";

/** The command that the setting names. `folder` is where a relative path starts, if it may. */
function command(setting, folder) {
  const given = typeof setting === "string" ? setting.trim() : "";
  if (/^~[/\\]/.test(given)) return path.join(os.homedir(), given.slice(2));
  const isRelative = /[/\\]/.test(given) && !path.isAbsolute(given);
  if (!isRelative) return given || "plangate";
  return folder ? path.join(folder, given) : "plangate";
}

/** Why the command cannot be used, or undefined if it can. */
async function fault(command, cwd) {
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: 60_000 });
    return stdout.startsWith("plangate ") ? undefined : `"${command}" is another program`;
  } catch (error) {
    if (error.code === "ENOENT") return `"${command}" was not found`;
    const lastWords = error.stderr?.trim().split("\n").at(-1);
    return `"${command}" does not run (${lastWords || error.signal || error.code})`;
  }
}

module.exports = { INSTALL, command, fault };
