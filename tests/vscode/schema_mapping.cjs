// Prints how many problems each file has under the schemas that an unpacked extension offers.
const fs = require("fs");
const { join } = require("path");
const { pathToFileURL } = require("url");
const { getLanguageService, TextDocument } = require("vscode-json-languageservice");

const [extension, ...files] = process.argv.slice(2);
const read = (path) => fs.readFileSync(path, "utf8");
const service = getLanguageService({ schemaRequestService: async (uri) => read(new URL(uri)) });
const mappings = JSON.parse(read(join(extension, "package.json"))).contributes.jsonValidation;
service.configure({
  validate: true,
  schemas: mappings.map(({ url, fileMatch }) => ({
    uri: pathToFileURL(join(extension, url)).href,
    fileMatch,
  })),
});

const count = async (path) => {
  const document = TextDocument.create(pathToFileURL(path).href, "json", 1, read(path));
  return (await service.doValidation(document, service.parseJSONDocument(document))).length;
};
Promise.all(files.map(count)).then((all) => console.log(JSON.stringify(all)));
