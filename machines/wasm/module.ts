import { type Callable, Code } from "./code.ts";
import { I32, unsignedLeb } from "./encoding.ts";
import type { Operand } from "./value.ts";

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];
const Section = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;
const Kind = { function: 0, memory: 2 } as const;
const FUNCTION_TYPE = 0x60;
const NO_MAXIMUM = 0;
const PAGE_BYTES = 0x10000;

const sized = (bytes: number[]): number[] => unsignedLeb(bytes.length).concat(bytes);
const vector = (items: number[][]): number[] => unsignedLeb(items.length).concat(...items);
const section = (id: number, items: number[][]): number[] => [id].concat(sized(vector(items)));
const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);
const i32s = (count: number): number[] => sized(new Array<number>(count).fill(I32));

/** Assembles a module that works on the host's memory. Imports come first, then definitions, which are all exported. */
export class ModuleBuilder {
  private readonly signatures: Callable[] = [];
  private readonly imports: number[][] = [];
  private readonly definitions: { callable: Callable; name: string; body: number[] }[] = [];

  import(hostName: string, parameters: number, results: number): Callable {
    if (this.definitions.length > 0) throw new Error(`${hostName} is imported after a function was defined`);
    const callable = this.declare(parameters, results);
    this.imports.push([...name("host"), ...name(hostName), Kind.function, ...unsignedLeb(callable.index)]);
    return callable;
  }

  /** Defines a function whose results are the values that `write` returns. */
  define(exportName: string, parameters: number, write: (code: Code) => readonly Operand[]): Callable {
    const code = new Code(parameters);
    const results = write(code);
    const callable = this.declare(parameters, results.length);
    this.definitions.push({ callable, name: exportName, body: code.finish(results) });
    return callable;
  }

  encode(): Uint8Array<ArrayBuffer> {
    const memory = [...name("host"), ...name("memory"), Kind.memory, NO_MAXIMUM, 1];
    const types = this.signatures.map((each) => [FUNCTION_TYPE, ...i32s(each.parameters), ...i32s(each.results)]);
    const typeIndices = this.definitions.map((each) => unsignedLeb(each.callable.index));
    const exports = this.definitions.map((each, at) => [...name(each.name), Kind.function, ...typeIndices[at]!]);
    const bodies = this.definitions.map((each) => sized(each.body));
    return new Uint8Array(
      PREAMBLE.concat(
        section(Section.type, types),
        section(Section.import, [...this.imports, memory]),
        section(Section.function, typeIndices),
        section(Section.export, exports),
        section(Section.code, bodies),
      ),
    );
  }

  // Each function has a type of its own, under the same index.
  private declare(parameters: number, results: number): Callable {
    const callable = { index: this.signatures.length, parameters, results };
    this.signatures.push(callable);
    return callable;
  }
}

export function createMemory(bytes: number): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
}
