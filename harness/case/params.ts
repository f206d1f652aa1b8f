import { parseInteger } from "../base/numbers.ts";
import type { Path } from "../base/schema.ts";
import type { Params } from "../expressions/terms.ts";
import type { YamlFile } from "./yaml.ts";

/** A param is a number or a boolean if it is written as one, without quotes. */
export function paramsOf(file: YamlFile, written: Record<string, string> | undefined, path: Path): Params {
  const typed = (name: string, source: string): Params[string] => {
    if (file.isQuoted([...path, "params", name])) return source;
    if (/^(true|false)$/.test(source)) return source === "true";
    return parseInteger(source) ?? (/^-?\d*\.\d+$/.test(source) ? Number(source) : source);
  };
  return Object.fromEntries(Object.entries(written ?? {}).map(([name, source]) => [name, typed(name, source)]));
}
