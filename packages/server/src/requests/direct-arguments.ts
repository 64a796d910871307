/** Fills a direct endpoint's parameters from the left: path segments, then the query, then the body. */
import type { Handler } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { argumentFromText, type JsonContext, type List, Misfit, SomaMap, type Value } from "@soma/runtime/hosting";
import { Refused } from "../answers/failures";
import { formOf, jsonOf, type RequestBody, textOf } from "./body";
import { isStructured, wholeBodyAs } from "./whole-body";

export class DirectArguments {
  readonly #values = new Map<syntax.Parameter, Value>();
  readonly #parameters: readonly syntax.Parameter[];

  constructor(
    private readonly handler: Handler,
    private readonly context: JsonContext,
  ) {
    this.#parameters = handler.syntax.parameters;
  }

  addSegments(segments: readonly string[]): this {
    for (const segment of segments) this.#setText(this.#next("a path segment"), segment);
    return this;
  }

  /** Named values go first, so that an unnamed one cannot take their place. */
  addQuery(query: ReadonlyMap<string, string>): this {
    const unnamed: [string, string][] = [];
    for (const [key, text] of query) {
      const parameter = this.#unfilledNamed(key);
      if (parameter) this.#setText(parameter, text);
      else unnamed.push([key, text]);
    }
    for (const [key, text] of unnamed) this.#setText(this.#next(`the query value '${shortened(key)}'`), text);
    return this;
  }

  addBody(body: RequestBody): this {
    if (body.looks === "empty") return this;
    const [first, second] = this.#parameters.filter((parameter) => !this.#values.has(parameter));
    const only = second ? undefined : first;
    if (only?.name.text === "body" && only.type.name === "String") this.#values.set(only, textOf(body));
    else if (body.looks === "json") this.#addJson(jsonOf(body, this.context), only);
    else if (body.looks === "form") this.#addForm(body, only);
    else if (only && isStructured(only.type, this.context)) this.#setWhole(only, body);
    else this.#setText(this.#next("a body"), body.text);
    return this;
  }

  /** Trailing Maps that were left out are empty. */
  complete(): List {
    return this.#parameters.map((parameter, index) => {
      const value = this.#values.get(parameter);
      if (value !== undefined) return value;
      return index >= this.handler.requiredArguments
        ? new SomaMap()
        : this.#refuse(`no value for the parameter '${parameter.name.text}'`);
    });
  }

  #addJson(json: Value, only: syntax.Parameter | undefined): void {
    if (!(json instanceof SomaMap)) this.#values.set(this.#next("a body"), json);
    else if (this.#takesAll(only, json)) this.#values.set(only, json);
    else for (const [key, value] of json.entries()) this.#values.set(this.#field(key), value);
  }

  #addForm(body: RequestBody, only: syntax.Parameter | undefined): void {
    const fields = formOf(body);
    if (this.#takesAll(only, fields)) this.#setWhole(only, body);
    else for (const [key, text] of fields) this.#setText(this.#field(key), text);
  }

  #takesAll(only: syntax.Parameter | undefined, fields: Pick<SomaMap, "has">): only is syntax.Parameter {
    return only !== undefined && isStructured(only.type, this.context) && !fields.has(only.name.text);
  }

  #setWhole(parameter: syntax.Parameter, body: RequestBody): void {
    this.#values.set(parameter, wholeBodyAs(parameter.type, body, this.context));
  }

  #setText(parameter: syntax.Parameter, text: string): void {
    const value = argumentFromText(text, parameter.type, this.context);
    if (value instanceof Misfit) {
      throw new Refused(400, "type", `${this.handler.name}(): parameter '${parameter.name.text}' ${value.problem}`);
    }
    this.#values.set(parameter, value);
  }

  #next(source: string): syntax.Parameter {
    const parameter = this.#parameters.find((each) => !this.#values.has(each));
    return parameter ?? this.#refuse(`no parameter is left for ${source}`);
  }

  #field(key: string): syntax.Parameter {
    return this.#unfilledNamed(key) ?? this.#refuse(`no parameter is left for the field '${shortened(key)}'`);
  }

  #unfilledNamed(key: string): syntax.Parameter | undefined {
    return this.#parameters.find((each) => each.name.text === key && !this.#values.has(each));
  }

  #refuse(problem: string): never {
    const signature = this.#parameters.map(({ span }) => oneLineTextOf(span)).join(", ");
    throw new Refused(400, "type", `${this.handler.name}(${signature}): ${problem}`);
  }
}

function shortened(key: string): string {
  return key.slice(0, 60).toWellFormed();
}
