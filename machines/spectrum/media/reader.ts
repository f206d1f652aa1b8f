/** Reads a file's little-endian fields in turn, and says where it ran out. */

import { InputError } from "../../machine.ts";
import { unpacked } from "../../unpack.ts";

/** Far more than any real tape or snapshot has. */
export const MOST_BLOCKS = 65_536;

/** What takes memory however few bytes describe it, and how much of each a whole file may have. */
export const ALLOWANCES = { "recorded pulses": 2 ** 25, "symbols and runs of them": 250_000 };
type Allowance = keyof typeof ALLOWANCES;

export class Reader {
  private readonly allowances = { ...ALLOWANCES };
  private at = 0;
  private parts = 0;
  private part = "the header";
  private partStart = 0;

  constructor(
    private readonly file: string,
    private readonly content: Uint8Array,
    private end = content.length,
  ) {}

  get remaining(): number {
    return this.end - this.at;
  }

  /** Names what comes next, for messages. */
  begin(part: string): void {
    this.part = part;
    this.partStart = this.at;
    if (++this.parts > MOST_BLOCKS) this.fail(`is past the limit of ${MOST_BLOCKS} blocks.`);
  }

  /** `cause` follows the name of the part, as in "is empty". */
  fail(cause: string): never {
    throw new InputError(`${this.file}: ${this.part} at byte ${this.partStart} ${cause}`);
  }

  spend(allowance: Allowance, count: number): void {
    this.allowances[allowance] -= count;
    if (this.allowances[allowance] < 0)
      this.fail(`takes the file past the limit of ${ALLOWANCES[allowance]} ${allowance}.`);
  }

  bytes(length: number): Uint8Array {
    if (length > this.remaining) {
      const fault = this.end === this.content.length ? "may be truncated" : "is damaged";
      this.fail(`needs ${length} bytes at byte ${this.at}, but only ${this.remaining} remain. The file ${fault}.`);
    }
    this.at += length;
    return this.content.subarray(this.at - length, this.at);
  }

  /** The next byte, which must be there, without passing it. */
  peek(): number {
    return this.content[this.at]!;
  }

  number(size: number): number {
    return this.bytes(size).reduceRight((sum, byte) => sum * 256 + byte, 0);
  }

  byte(): number {
    return this.number(1);
  }

  word(): number {
    return this.number(2);
  }

  signedWord(): number {
    return (this.word() << 16) >> 16;
  }

  text(length: number): string {
    return String.fromCharCode(...this.bytes(length));
  }

  /** Lets `read` have the next `length` bytes and no more, and passes over any that it leaves. */
  within<Result>(length: number, read: () => Result): Result {
    const { at, end } = this;
    this.bytes(length);
    this.end = this.at;
    this.at = at;
    const result = read();
    this.at = this.end;
    this.end = end;
    return result;
  }

  /** Unpacks all that remains, which is a zlib stream of at most `limit` bytes. */
  inflated(limit: number): Uint8Array {
    const bytes = unpacked("zlib", this.bytes(this.remaining), limit, (cause) => this.fail(cause));
    return bytes ?? this.fail(`unpacks to more than the limit of ${limit} bytes.`);
  }
}
