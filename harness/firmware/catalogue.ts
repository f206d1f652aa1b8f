/** The default ROMs. None ships with Peekproof: each is taken from an emulator's package on the npm registry. */

export interface Firmware {
  readonly name: string;
  readonly title: string;
  readonly rights: string;
  readonly bytes: number;
  readonly sha256: string;
  /** The EmulatorJS core that carries the ROM, and the ROM's address in that core's memory. */
  readonly carrier: { readonly core: string; readonly address: number };
}

export const CATALOGUE: readonly Firmware[] = [
  {
    name: "spectrum-48k",
    title: "ZX Spectrum 48K ROM",
    rights: "copyright Amstrad, which permits its redistribution with emulators and retains that copyright",
    bytes: 16384,
    sha256: "d55daa439b673b0e3f5897f99ac37ecb45f974d1862b4dadb85dec34af99cb42",
    carrier: { core: "fuse", address: 578848 },
  },
];

export const firmwareNamed = (name: string): Firmware => CATALOGUE.find((each) => each.name === name)!;

export const carrierPackage = ({ carrier }: Firmware): string => `@emulatorjs/core-${carrier.core}@4.2.3`;
