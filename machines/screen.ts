/** Pictures, and the text in them. `machine.ts` exports these. */

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** An index into `palette` for each pixel, or its colour where there is no palette. */
  readonly pixels: Uint8Array | Uint16Array | Uint32Array;
  /** Colours as 0xRRGGBB. */
  readonly palette?: readonly number[];
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A screen of one bit to a pixel and one attribute to a cell, each by row and then by column. */
export interface Cells {
  readonly bitmap: number[][];
  readonly attributes: number[][];
}

/** Character shapes, as hex rows of pixels, and the character that each reads as. */
export type Glyphs = Readonly<Record<string, string>>;

export interface ScreenText {
  /** Full-width rows. A cell that matches no glyph is U+FFFD. */
  readonly rows: readonly string[];
  /** The glyphs that were matched. */
  readonly glyphs: Glyphs;
}

/** How a machine's display becomes a picture and text. */
export interface Screen {
  readonly textRows: number;
  /** Where the rows of text are in a picture, if always in one place. */
  readonly paper?: Rectangle;
  /** Set where a display is too large to keep. Evidence then keeps the text and the pixels' hash in its place. */
  readonly isRaster?: boolean;
  /** Set where `readText` takes the shapes of `own-font.ts`. */
  readonly readsOwnFonts?: boolean;
  /** Matches a character that `readText` gives for a drawing. Absent where a drawing is read as blank. */
  readonly drawingMark?: RegExp;
  /** Matches a row which, if it is on the screen at frame 0, the system has printed while it loaded the program. */
  readonly systemTextAtStart?: RegExp;
  /** Matches, with the `g` flag, each phrase that only the system prints, in rows that are joined by line feeds. */
  readonly systemText?: RegExp;
  /** How many times longer than usual its programs take over printing, if they do. */
  readonly slowness?: number;
  /** The pixels of a console's cursor, which moves as text is added. */
  readonly cursorPixels?: number;
  /** Throws an InputError if `text` could never be read from the screen. */
  checkReadable(text: string): void;
  /** Where emulators differ over the colours: what each of ours becomes in the palette that `text` describes. */
  recolouring?(text: string): ReadonlyMap<number, number>;
  /** Where the hardware makes cells flash: the same display in the phase in which they are not inverted. */
  withoutFlash?(display: Uint8Array): Uint8Array;
  draw(display: Uint8Array): Picture;
  /** As they stood when the frame ended. */
  cells?(display: Uint8Array): Cells;
  readText(display: Uint8Array, glyphs: Glyphs): ScreenText;
}
