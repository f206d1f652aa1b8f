/** The messages of docs/emulator-protocol.md. In JSON, bytes are hex, and files are paths. */

import * as z from "zod";
import type { RemotePicture, RemoteState } from "../../machines/remote.ts";

export const PROTOCOL = 1;

export const Greeting = z.object({
  protocol: z.literal(PROTOCOL),
  emulator: z.string().min(1),
  version: z.string(),
  machines: z.array(z.string()),
  can: z.array(z.string()).default([]),
});
export type Greeting = z.output<typeof Greeting>;

/** The computer to emulate. */
export interface Hardware {
  readonly machine: string;
  readonly configuration: Readonly<Record<string, string | number>>;
  readonly firmware: Uint8Array;
}

export interface Load extends Hardware {
  readonly state?: RemoteState;
  readonly disks?: readonly Uint8Array[];
}

/** An emulator that has been started, whichever way it is driven. It is asked one thing at a time. */
export interface Connection {
  greet(): Promise<Greeting>;
  load(load: Load): Promise<void>;
  /** Gives the watched address at which it stopped short, if it did. `resume` then runs the rest. */
  run(frames: number): Promise<number | undefined>;
  read(address: number, length: number): Promise<Uint8Array>;
  holdKeys(keys: readonly string[]): Promise<void>;
  write(address: number, bytes: Uint8Array): Promise<void>;
  picture(): Promise<RemotePicture>;
  registers?(): Promise<Record<string, number>>;
  watch?(addresses: readonly number[]): Promise<void>;
  resume?(): Promise<number | undefined>;
  close(): Promise<void>;
}
