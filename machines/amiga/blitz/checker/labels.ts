/** Labels, which may be used before they are set. */

import type { SourceLine } from "../../../machine.ts";
import { refuse, unknownCommand } from "../errors.ts";
import type { Refusals } from "../refusals.ts";
import type { Label, Procedure } from "./checked.ts";

/** The part of the program that a statement is in. */
export interface Region {
  readonly procedure?: Procedure;
  readonly isInterrupt: boolean;
}

interface Mention {
  readonly source: SourceLine;
  readonly region: Region;
}

interface LabelUses extends Label {
  set?: Mention & { readonly doubtful: boolean };
  readonly uses: (Mention & { readonly by: "goto" | "gosub" | "restore" })[];
}

export class Labels {
  private readonly entries = new Map<string, LabelUses>();

  set(name: string, mention: NonNullable<LabelUses["set"]>, dataIndex: number): Label {
    const entry = this.entry(name);
    if (entry.set && mention.doubtful && entry.set.doubtful) unknownCommand(mention.source, name);
    if (entry.set)
      refuse(mention.source, `the label ${name} is also at ${entry.set.source.file}:${entry.set.source.line}`);
    return Object.assign(entry, { set: mention, dataIndex });
  }

  use(name: string, mention: LabelUses["uses"][number]): Label {
    const entry = this.entry(name);
    entry.uses.push(mention);
    return entry;
  }

  /** Once the whole program has been read. */
  check(refusals: Refusals): void {
    for (const [name, entry] of this.entries) refusals.survive(() => this.checkUses(name, entry));
  }

  private checkUses(name: string, { set, uses }: LabelUses): void {
    if (set?.doubtful && uses.length === 0) unknownCommand(set.source, name);
    for (const { source, region, by } of uses) {
      if (!set) {
        const similar = [...this.entries].find(
          ([other, entry]) => entry.set && other.toLowerCase() === name.toLowerCase(),
        );
        refuse(source, `there is no label ${name}${similar ? `, only ${similar[0]}: names are case-sensitive` : ""}`);
      }
      const reaches = by === "goto" ? region === set.region : region.procedure === set.region.procedure;
      if (!reaches && by !== "restore") refuse(source, `${name} is across the edge of a procedure or a SetInt`);
    }
  }

  private entry(name: string): LabelUses {
    if (!this.entries.has(name)) this.entries.set(name, { id: this.entries.size, dataIndex: 0, uses: [] });
    return this.entries.get(name)!;
  }
}
