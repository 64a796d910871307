/** An OpenAPI 3.1 description of the direct endpoints, from their handlers' declared types. */
import { type Handler, typeText } from "@soma/lang";
import { claimsPath, mayChangeState, oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { isStructured } from "../../requests/whole-body";
import type { Service } from "../../service";
import { nameOf } from "../name";
import { isScalar, objectOf, orNull, type Schema, Schemas } from "./schemas";

const TEXT: Schema = { type: "string" };

const FAILURE = {
  description: "The request was refused, or the handler raised an error.",
  content: asJson(objectOf(Object.entries({ error: TEXT, kind: TEXT }))),
};

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "A repeat of the request under this key, within 24 hours, gets the first answer and runs nothing.",
  schema: { type: "string", minLength: 1, maxLength: 255 },
};

const REQUEST_NOTE = "The paths that the program's `request` handler serves are not described here.";

export function openApiDocument(service: Service, prefix: string): object {
  const { program, surface, options } = service;
  const schemas = new Schemas(program);
  const served = [...surface.endpoints.values()].filter(
    ({ name }) => !surface.claims.some((claim) => claimsPath(claim, `/${name}`)),
  );
  const paths = Object.fromEntries(served.map((each) => [`/${each.name}`, operationsOf(each, schemas, service)]));
  const { description, version } = program.manifest.package;
  const hasToken = options.token !== undefined;
  return {
    openapi: "3.1.0",
    info: {
      title: nameOf(service),
      version,
      description: [description, surface.request && REQUEST_NOTE].filter(Boolean).join("\n\n"),
    },
    servers: [{ url: prefix || "/" }],
    security: hasToken ? [{ token: [] }] : [],
    paths,
    components: {
      schemas: Object.fromEntries(schemas.components),
      responses: { Failure: FAILURE },
      parameters: { IdempotencyKey: IDEMPOTENCY_KEY },
      securitySchemes: hasToken ? { token: { type: "http", scheme: "bearer" } } : {},
    },
  };
}

function operationsOf(handler: Handler, schemas: Schemas, service: Service): object {
  const { name, syntax, returns, requiredArguments } = handler;
  const signature = syntax.parameters.map(({ span }) => oneLineTextOf(span)).join(", ");
  const shared = {
    summary: `${name}(${signature})${returns ? ` -> ${typeText(returns)}` : ""}`,
    responses: {
      200: { description: "The handler's result, once it has committed.", content: asJson(resultOf(returns, schemas)) },
      default: { $ref: "#/components/responses/Failure" },
    },
  };
  const parameters = [{ $ref: "#/components/parameters/IdempotencyKey" }];
  const post = { operationId: name, ...shared, parameters, requestBody: bodyOf(handler, schemas) };
  if (mayChangeState(handler, service.program)) return { post };
  const query = syntax.parameters.map(({ name, type }, index) => {
    const schema = schemas.of(type, "input");
    const form = isStructured(type, service.json) ? { content: asJson(schema) } : { schema };
    return { name: name.text, in: "query", required: index < requiredArguments, ...form };
  });
  // No handler's name has a dot.
  return { get: { operationId: `${name}.get`, ...shared, parameters: query }, post };
}

/** Of the ways to pass arguments, the one that works for every handler: a JSON object with each by name. */
function bodyOf({ syntax: { parameters }, requiredArguments }: Handler, schemas: Schemas): object | undefined {
  const [first, second] = parameters;
  if (!first) return undefined;
  if (!second && first.name.text === "body" && first.type.name === "String") {
    return { required: true, content: { "text/plain": { schema: TEXT } } };
  }
  const properties = parameters.map(({ name, type }) => [name.text, schemas.of(type, "input")] as const);
  return { required: requiredArguments > 0, content: asJson(objectOf(properties, requiredArguments)) };
}

function resultOf(type: syntax.TypeExpression | undefined, schemas: Schemas): Schema {
  if (!type) return {};
  const schema = schemas.of(type, "output");
  if (!isScalar(type)) return type.name === "List" || type.name === "Map" ? orNull(schema) : schema;
  const wrapped = objectOf([["result", schema]]);
  if (type.name !== "String") return wrapped;
  return { anyOf: [wrapped, { type: ["object", "array"], description: "A String that holds JSON is sent as it is." }] };
}

function asJson(schema: Schema): object {
  return { "application/json": { schema } };
}
