/** Reads a compiled program's variables, banks and ending from guest memory. */

import type { GuestValue, Report } from "../../machine.ts";
import type { Guest, Language } from "../executable.ts";
import { ADDRESS_SPACE } from "../layout.ts";
import type { Checked } from "./checker/checked.ts";
import { FAILURE_CODE, RUN_TIME_ERRORS } from "./errors.ts";
import {
  ArrayHeader,
  BANK_BYTES,
  BANKS,
  DIMENSION_BYTES,
  ERROR,
  ERROR_SITE,
  GLOBALS,
  LONGEST_STRING,
  OBJECTS,
  REMAINS,
  RUNTIME_BYTES,
  STARTED,
  STRING_CAPACITY,
  STRING_LENGTH,
} from "./layout.ts";
import { bytesIn, type Field, QUICK_ONE, type Type } from "./types.ts";

/** Nothing, if there is no such thing or it can no longer be read. */
type Found = GuestValue | undefined;

function signedAt(guest: Pick<Guest, "read">, address: number, bytes = 4): number {
  const unused = 32 - 8 * bytes;
  return (guest.read(address, bytes).reduce((number, byte) => (number << 8) | byte, 0) << unused) >> unused;
}

/** The item at `index`, or with none, the list of them all. */
function oneOrAll(count: number, index: string | undefined, item: (n: number) => Found): Found {
  if (index !== undefined) return Number(index) < count ? item(Number(index)) : undefined;
  const items = Array.from({ length: count }, (_, n) => item(n));
  return items.includes(undefined) ? undefined : (items as GuestValue[]);
}

class Variables {
  /** Once the program has ended: where the copy of each block is, by the address that the block had. */
  private readonly copies?: Map<number, number>;

  constructor(
    private readonly guest: Guest,
    globals: number,
  ) {
    let at = signedAt(guest, globals + REMAINS);
    if (!at) return;
    this.copies = new Map();
    for (; at > 0 && at < ADDRESS_SPACE && signedAt(guest, at); at += 8 + (signedAt(guest, at + 4) >>> 0)) {
      this.copies.set(signedAt(guest, at), at + 8);
    }
  }

  /** Follows the rest of a name: fields, each perhaps with an `[index]`. A whole NEWTYPE is a list of its fields. */
  value(address: number, type: Type, path: readonly string[]): Found {
    if (typeof type === "string" || type.kind === "pointer") {
      if (path.length > 0) return undefined;
      const number = signedAt(this.guest, address, bytesIn(type));
      return type === "s" ? this.string(number) : type === "q" ? number / QUICK_ONE : number;
    }
    const [, name, index] = /^(\w+)\$?(?:\[(\d+)\])?$/.exec(path[0] ?? "") ?? [];
    const inField = ({ offset, count, type }: Field): Found => {
      const item = (n: number): Found => this.value(address + offset + n * bytesIn(type), type, path.slice(1));
      return count === undefined && index === undefined ? item(0) : oneOrAll(count ?? 0, index, item);
    };
    if (path.length === 0) return oneOrAll(type.fields.length, undefined, (n) => inField(type.fields[n]!));
    const field = type.fields.find((each) => each.name === name);
    return field && inField(field);
  }

  /** An element, or nested lists in the order of the indexes. An array whose Dim has not run has no value. */
  array(header: number, rank: number, indexes: readonly string[], element: (address: number) => Found): Found {
    const { guest } = this;
    const dimensions = Array.from({ length: rank }, (_, n) => {
      const at = header + ArrayHeader.dimensions + n * DIMENSION_BYTES;
      return { count: signedAt(guest, at), stride: signedAt(guest, at + 4) };
    });
    const elements = this.block(signedAt(guest, header + ArrayHeader.elements));
    // The program may have poked over the header.
    const sizes = [
      dimensions.reduce((all, { count }) => all * count, 1),
      ...dimensions.map(({ count, stride }) => count * stride),
    ];
    if (!elements || indexes.length > rank || sizes.some((size) => size < 0 || size > ADDRESS_SPACE)) return undefined;
    const from = (address: number, depth: number): Found => {
      const dimension = dimensions[depth];
      if (!dimension) return element(address);
      return oneOrAll(dimension.count, indexes[depth], (n) => from(address + n * dimension.stride, depth + 1));
    };
    return from(elements, 0);
  }

  private block(address: number): number | undefined {
    return this.copies ? this.copies.get(address) : address > 0 && address < ADDRESS_SPACE ? address : undefined;
  }

  private string(pointer: number): Found {
    if (pointer === 0) return "";
    const block = this.block(pointer + STRING_CAPACITY);
    if (!block) return undefined;
    const characters = block - STRING_CAPACITY;
    const length = signedAt(this.guest, characters + STRING_LENGTH) >>> 0;
    return length > LONGEST_STRING ? undefined : String.fromCharCode(...this.guest.read(characters, length));
  }
}

const errorAt = (guest: Pick<Guest, "read">, globals: number): string | undefined =>
  Object.values(RUN_TIME_ERRORS)[signedAt(guest, globals + ERROR, 2) - 1];

/** The runtime's `Start` begins with MOVEM.L D2-D7/A2-A6,-(SP), and then LEA of the globals into A5. */
const START = { movem: 0x48e73f3e, lea: 0x4bf9 } as const;

/** For any executable, from where its first two hunks are: the error that it has met, if we compiled it. */
export function runTimeErrorIn(guest: Pick<Guest, "read">, code: number, space: number): string | undefined {
  const globals = space + RUNTIME_BYTES;
  const isOurs =
    signedAt(guest, code) === START.movem &&
    signedAt(guest, code + 4, 2) === START.lea &&
    signedAt(guest, code + 6) === globals;
  return isOurs ? errorAt(guest, globals) : undefined;
}

/** `stackEnd` is from the globals. */
export function languageOf({ globals, sites }: Checked, stackEnd: number): Language {
  return {
    names: [...globals.keys()],

    variable(guest, written) {
      const [head = "", ...path] = written.replaceAll(" ", "").split("\\");
      const [, name = "", indexes] = /^([*\w$]+)(\([\d,]*\))?$/.exec(head) ?? [];
      const variable = (indexes ? undefined : globals.get(name)) ?? globals.get(`${name}()`);
      const base = guest.symbol(GLOBALS);
      if (!variable || base === undefined || !signedAt(guest, base + STARTED, 1)) return undefined;
      const variables = new Variables(guest, base);
      const read = (address: number): Found => variables.value(address, variable.type, path);
      const address = base + variable.offset;
      if (!variable.isArray) return read(address);
      return variables.array(address, variable.rank ?? 0, indexes?.match(/\d+/g) ?? [], read);
    },

    bank(guest, number) {
      const base = guest.symbol(GLOBALS);
      if (base === undefined || number < 0 || number >= OBJECTS) return undefined;
      return signedAt(guest, base + BANKS + number * BANK_BYTES) || undefined;
    },

    failure(guest) {
      const base = guest.symbol(GLOBALS);
      return base !== undefined && signedAt(guest, base + ERROR, 2) ? FAILURE_CODE : undefined;
    },

    // The stack's first long is an empty tag, until the runtime's `Finish` starts the stack again.
    isLeaving(guest) {
      const base = guest.symbol(GLOBALS);
      return (
        base !== undefined && signedAt(guest, base + STARTED, 1) !== 0 && signedAt(guest, base + stackEnd - 4) !== 0
      );
    },

    report(guest, returnCode): Report {
      const report = { kind: "report", code: String(returnCode), line: 0, statement: 0 } as const;
      const base = guest.symbol(GLOBALS);
      if (base === undefined) return report;
      const message = errorAt(guest, base);
      const site = sites[signedAt(guest, base + ERROR_SITE)];
      if (!message || !site) return report;
      // A report is kept in evidence, which must not depend on the folder that the case was run from.
      return { ...report, file: site.file.split(/[/\\]/).at(-1), line: site.line, message };
    },
  };
}
