// Writes src/generated from the OpenAPI document: that of the server at TURNBOOK_URL, or else of this clone.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import openapiTS, { astToString } from "openapi-typescript";

const HEADER = "// Written by generate.js. Do not edit.\n";
const local = (path) => fileURLToPath(new URL(path, import.meta.url));

async function readDocument() {
  const url = process.env.TURNBOOK_URL;
  if (url) {
    const response = await fetch(`${url.replace(/\/+$/, "")}/openapi.json`);
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
    return response.json();
  }
  const python = existsSync(local("../../.venv/bin/python")) ? local("../../.venv/bin/python") : "python3";
  return JSON.parse(execFileSync(python, ["-m", "api.http.openapi"], { cwd: local("../.."), maxBuffer: 2 ** 28 }));
}

const document = await readDocument().catch((error) => {
  console.error(`Cannot read the OpenAPI document: ${error.message}`);
  console.error("Install Turnbook in .venv or in the python3 on PATH, or set TURNBOOK_URL to a running server.");
  process.exit(1);
});

const [routes, frames] = [{}, []];
for (const [path, methods] of Object.entries(document.paths)) {
  for (const [method, { operationId, parameters, requestBody, responses }] of Object.entries(methods)) {
    routes[operationId] = {
      method: method.toUpperCase(),
      path,
      query: parameters.filter((each) => each.in === "query").map((each) => each.name),
      body: Boolean(requestBody),
      form: "application/x-www-form-urlencoded" in (requestBody?.content ?? {}),
      keyed: parameters.some((each) => each.name === "Idempotency-Key"),
    };
    // openapi-typescript does not know x-frames.
    const events = Object.entries(responses[200]?.content?.["text/event-stream"]?.["x-frames"] ?? {});
    const types = events.map(
      ([event, { $ref }]) => `{ event: "${event}"; id: string; data: components["schemas"]["${$ref.split("/").pop()}"] }`,
    );
    if (types.length) frames.push(`  ${operationId}:\n    | ${types.join("\n    | ")};\n`);
  }
}

mkdirSync(local("src/generated"), { recursive: true });
const schema = astToString(await openapiTS(document, { defaultNonNullable: false }));
writeFileSync(local("src/generated/schema.ts"), `${HEADER}${schema}export interface frames {\n${frames.join("")}}\n`);
writeFileSync(
  local("src/generated/routes.ts"),
  `${HEADER}import type { Route } from "../transport.js";\nimport type { operations } from "./schema.js";\n\n` +
    `export const ROUTES: Record<keyof operations, Route> = ${JSON.stringify(routes, null, 2)};\n`,
);
