// Prints how many problems each file has under the json.schemas of .vscode/settings.json.
const fs = require("fs");
const { pathToFileURL } = require("url");
const { getLanguageService, TextDocument } = require("vscode-json-languageservice");

const read = (path) => fs.readFileSync(path, "utf8");
const service = getLanguageService({ schemaRequestService: async (uri) => read(new URL(uri)) });
const mappings = JSON.parse(read(".vscode/settings.json"))["json.schemas"];
service.configure({
  validate: true,
  schemas: mappings.map(({ url, fileMatch }) => ({ uri: pathToFileURL(url).href, fileMatch })),
});

const count = async (path) => {
  const document = TextDocument.create(pathToFileURL(path).href, "json", 1, read(path));
  return (await service.doValidation(document, service.parseJSONDocument(document))).length;
};
Promise.all(process.argv.slice(2).map(count)).then((all) => console.log(JSON.stringify(all)));
