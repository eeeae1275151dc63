// Which files are worth starting the server for. Only the server knows what really is a plan.
const fs = require("fs");
const path = require("path");

const formats = require("./formats.json"); // build.py writes it from plangate's own table

// A hidden folder such as .planning is one tool's own. Any project may have a folder named specs.
const isToolsOwn = (marker) => marker.startsWith(".");

function markersFor(file) {
  const name = file.toLowerCase();
  return formats
    .filter(({ endings }) => endings.some((ending) => name.endsWith(ending)))
    .flatMap(({ markers }) => markers);
}

function isAtOrBelow(file, marker) {
  const slashed = file.toLowerCase().replaceAll("\\", "/");
  return `${slashed}/`.includes(`/${marker.toLowerCase()}/`);
}

/** The folders that hold the file, as far up as the workspace folder. */
function foldersAbove(file, workspace) {
  if (!workspace) return [];
  const names = path.relative(workspace, file).split(path.sep);
  return names.map((_, depth) => path.join(workspace, ...names.slice(0, depth)));
}

/** Whether the file lies in a planning tool's own folder, or in a project that has one. */
function isPlannedProject(file, workspace) {
  const folders = foldersAbove(file, workspace);
  const exists = (marker) => folders.some((folder) => fs.existsSync(path.join(folder, marker)));
  return markersFor(file)
    .filter(isToolsOwn)
    .some((marker) => isAtOrBelow(file, marker) || exists(marker));
}

function mayBePlan(file) {
  return markersFor(file).some((marker) => isAtOrBelow(file, marker));
}

/** A glob for each file ending, in any letter case, such as `*.[mM][dD]`. */
function patterns() {
  const endings = new Set(formats.flatMap((format) => format.endings));
  const eitherCase = (letter) => `[${letter}${letter.toUpperCase()}]`;
  return [...endings].map((ending) => `**/*${ending.replace(/[a-z]/g, eitherCase)}`);
}

module.exports = { isPlannedProject, mayBePlan, patterns };
