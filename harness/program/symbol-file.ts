/** The symbol files that assemblers write: pasmo's, sjasmplus's `--sym` and `--exp`, and z88dk's maps and `.def` files. */

import { InputError, type Program } from "../../machines/machine.ts";

export interface SymbolFile {
  readonly name: string;
  readonly text: string;
}

/** `name EQU 08000H`, `name: EQU 0x00008000`, `name = $8000 ; addr, local, , module, …` or `DEFC name = $8000`. */
const DEFINITION = /^(?:defc\s+)?([^\s:=;]+)(?::?\s+equ\s+|:equ\s+|\s*=\s*)([^\s;]+)\s*(?:;(.*))?$/i;
const VALUE = /^(?:(?:0x|[$#&])([\da-f]+)|(\d[\da-f]*)h|(\d+))$/i;
const COMMENT_OR_BLANK = /^(;|$)/;

interface Definition {
  readonly name: string;
  readonly value: number;
  readonly where: string;
  /** The module of a name that z88dk says is local to it. */
  readonly localTo?: string;
}

function* definitionsIn({ name: file, text }: SymbolFile): Generator<Definition> {
  for (const [index, row] of text.split("\n").entries()) {
    if (COMMENT_OR_BLANK.test(row.trim())) continue;
    const where = `${file}:${index + 1}`;
    const [, name, written = "", comment = ""] = DEFINITION.exec(row.trim()) ?? [];
    const [, prefixed, suffixed, decimal] = VALUE.exec(written) ?? [];
    const value = decimal ? Number(decimal) : Number.parseInt(prefixed ?? suffixed ?? "", 16);
    if (!name || !Number.isSafeInteger(value))
      throw new InputError(`${where}: this is not a symbol as pasmo, sjasmplus or z88dk writes one.`);
    const [, scope, , module] = comment.split(",").map((part) => part.trim());
    yield { name, value, where, localTo: scope === "local" ? (module ?? "") : undefined };
  }
}

/** A local name is also `module.name`, and only that if another module has the name too. */
export function addressesIn(files: readonly SymbolFile[]): Map<string, number> {
  const definitions = files.flatMap((file) => [...definitionsIn(file)]);
  const global = new Map<string, Definition>();
  const local = new Map<string, Set<number>>();
  for (const definition of definitions) {
    const { name, value, where, localTo } = definition;
    if (localTo !== undefined) {
      for (const each of localTo ? [name, `${localTo}.${name}`] : [name])
        local.set(each, (local.get(each) ?? new Set()).add(value));
      continue;
    }
    const other = global.get(name) ?? definition;
    if (other.value !== value) throw new InputError(`${where}: ${name} has another value at ${other.where}.`);
    global.set(name, other);
  }
  return new Map([
    ...[...local].flatMap(([name, values]) => (values.size === 1 ? [[name, [...values][0]!] as const] : [])),
    ...[...global].map(([name, { value }]) => [name, value] as const),
  ]);
}

export function withSymbols(program: Program, files: readonly SymbolFile[]): Program {
  if (files.length === 0) return program;
  const addresses = addressesIn(files);
  const own = program.symbols ?? [];
  const twice = own.find((name) => addresses.has(name));
  if (twice) throw new InputError(`${twice} is a symbol of the program itself, and of a symbol file too.`);
  return { ...program, symbols: [...own, ...addresses.keys()], addresses };
}

const NAMES_SHOWN = 20;

/** Compilers put an underscore before a name, and assemblers differ about capitals. */
const gist = (name: string): string => name.replace(/^_+/, "").toLowerCase();

export function requireSymbol({ symbols = [] }: Program, name: string): void {
  if (symbols.includes(name)) return;
  const near = symbols.find((each) => gist(each) === gist(name) || each.endsWith(`.${name}`));
  const more = symbols.length > NAMES_SHOWN ? ` and ${symbols.length - NAMES_SHOWN} more` : "";
  const known =
    symbols.length > 0
      ? `It has: ${symbols.slice(0, NAMES_SHOWN).join(", ")}${more}`
      : "It has none: name your assembler's symbol file in `symbols`";
  throw new InputError(`the program has no symbol "${name}". ${near ? `It has "${near}"` : known}.`);
}
