import type { Beam } from "./agnus/beam.ts";
import type { BitplaneDma } from "./agnus/bitplanes.ts";
import type { Blitter } from "./agnus/blitter.ts";
import type { Copper } from "./agnus/copper.ts";
import type { DmaControl } from "./agnus/dma.ts";
import type { DmaAddresses } from "./agnus/dma-addresses.ts";
import type { SpriteDma } from "./agnus/sprites.ts";
import type { Denise } from "./denise/denise.ts";
import type { Audio } from "./paula/audio.ts";
import type { DiskController } from "./paula/disk.ts";
import type { Interrupts } from "./paula/interrupts.ts";
import type { SerialPort } from "./paula/serial.ts";
import type { GamePorts } from "./ports.ts";

/** The devices in Agnus, Denise and Paula. */
export interface Chipset {
  readonly beam: Beam;
  readonly dma: DmaControl;
  readonly dmaAddresses: DmaAddresses;
  readonly bitplanes: BitplaneDma;
  readonly sprites: SpriteDma;
  readonly copper: Copper;
  readonly blitter: Blitter;
  readonly denise: Denise;
  readonly ports: GamePorts;
  readonly interrupts: Interrupts;
  readonly audio: Audio;
  readonly disk: DiskController;
  readonly serial: SerialPort;
}
