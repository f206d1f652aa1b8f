import type { Glyphs, Model, Picture, ScreenText } from "../../machines/machine.ts";
import type { ViewRecord } from "../evidence/format.ts";
import { fromHex, toHex } from "../evidence/hex.ts";

/** The screen at one frame. Its picture and its text both follow from the display and the glyphs. */
export class View {
  private reading: ScreenText | undefined;

  constructor(
    private readonly model: Model,
    readonly frame: number,
    readonly display: Uint8Array,
    readonly glyphs: Glyphs,
  ) {}

  static fromRecord(model: Model, { frame, display, glyphs }: ViewRecord): View {
    const pairs = glyphs.split(" ").filter(Boolean);
    return new View(model, frame, fromHex(display), Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2))));
  }

  picture(): Picture {
    return this.model.draw(this.display);
  }

  /** Full-width rows. */
  rows(): readonly string[] {
    return this.read().rows;
  }

  /** The rows without their trailing spaces. */
  text(): string[] {
    return this.rows().map((row) => row.trimEnd());
  }

  toRecord(): ViewRecord {
    const glyphs = Object.entries(this.read().glyphs).map((pair) => pair.join("="));
    return {
      frame: this.frame,
      text: Object.fromEntries([...this.text().entries()].filter(([, row]) => row)),
      glyphs: glyphs.sort().join(" "),
      display: toHex(this.display),
    };
  }

  private read(): ScreenText {
    this.reading ??= this.model.readText(this.display, this.glyphs);
    return this.reading;
  }
}
