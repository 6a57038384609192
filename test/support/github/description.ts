// GitHub's own description of its API, to which the stand-in and every request to it are held.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { schema } from "@octokit/graphql-schema";
import Ajv from "ajv";
import { buildClientSchema } from "graphql";

export const graphqlSchema = buildClientSchema(schema.json.data ?? schema.json);

const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
const rest = JSON.parse(readFileSync(file, "utf8"));
const ajv = new Ajv({ strict: false, validateFormats: false });
const validators = new Map();

const resolve = (node) =>
  node?.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], rest)
    : node;

function operationOf(route) {
  const [method, path] = route.split(" ");
  const operation = rest.paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub has no ${route}`);
  return operation;
}

export function checkRequest(route, query, body) {
  const { parameters = [], requestBody } = operationOf(route);
  for (const [name, value] of Object.entries(query)) {
    const parameter = parameters.map(resolve).find((known) => known.name === name);
    if (!parameter) throw new Error(`${route} takes no ${name}`);
    validate(parameter.schema, parameter.schema.type === "integer" ? Number(value) : value);
  }
  if (body) validate(requestBody.content["application/json"].schema, body);
}

/** A whole reply, from the fields that matter to a test. */
export function replyOf(route, status, fields) {
  const response = resolve(operationOf(route).responses[status]);
  if (!response) throw new Error(`${route} never answers ${status}`);
  const shape = response.content?.["application/json"].schema;
  return shape && validate(shape, fill(shape, fields));
}

function validate(shape, value) {
  if (!validators.has(shape)) validators.set(shape, ajv.compile(jsonSchema(shape)));
  const validator = validators.get(shape);
  if (!validator(value)) throw new Error(ajv.errorsText(validator.errors));
  return value;
}

function jsonSchema(node) {
  if (Array.isArray(node)) return node.map(jsonSchema);
  if (!node || typeof node !== "object") return node;
  const { nullable, example, examples, discriminator, ...keywords } = resolve(node);
  const plain = Object.fromEntries(Object.entries(keywords).map(([key, value]) => [key, jsonSchema(value)]));
  return nullable ? { anyOf: [{ type: "null" }, plain] } : plain;
}

function fill(node, given) {
  const shape = resolve(node);
  if (given === null || (given === undefined && shape.nullable)) return null;
  if (shape.allOf) return fill(shape.allOf[0], given);
  const choices = (shape.oneOf ?? shape.anyOf)?.map(resolve);
  if (choices) return fill(choices.find(({ type }) => type === typeof given) ?? choices[0], given);
  if (shape.type === "array") return (given ?? []).map((item) => fill(shape.items, item));
  if (!shape.properties) {
    return given ?? shape.enum?.[0] ?? { string: "", integer: 0, number: 0, boolean: false, object: {} }[shape.type];
  }
  const names = new Set([
    ...(shape.required ?? []),
    ...Object.keys(given ?? {}).filter((key) => given[key] !== undefined),
  ]);
  const field = (name) => {
    if (!shape.properties[name]) throw new Error(`${shape.title} has no ${name}`);
    return [name, fill(shape.properties[name], given?.[name])];
  };
  return Object.fromEntries([...names].map(field));
}
