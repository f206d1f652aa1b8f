/** The default ROMs. None ships with Peekproof: each is taken from an emulator's package on the npm registry. */

export interface Firmware {
  readonly name: string;
  readonly title: string;
  readonly rights: string;
  readonly bytes: number;
  readonly sha256: string;
  /** The EmulatorJS core that carries the ROM, and the ROM's address in that core's memory. */
  readonly carrier: { readonly core: string; readonly address: number; readonly gzipped?: boolean };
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
  {
    name: "spectrum-128k",
    title: "ZX Spectrum 128K ROM, both halves",
    rights: "copyright Amstrad, which permits its redistribution with emulators and retains that copyright",
    bytes: 32768,
    sha256: "c1ff621d7910105d4ee45c31e9fd8fd0d79a545c78b66c69a562ee1ffbae8d72",
    carrier: { core: "fuse", address: 595232 },
  },
  {
    name: "zx81",
    title: "ZX81 ROM, second edition",
    rights: "copyright Nine Tiles Networks",
    bytes: 8192,
    sha256: "14ad84f4243efcd41587ff46ab932d11087043e8d455a1ed2a227b9657828dfa",
    carrier: { core: "81", address: 361888 },
  },
  {
    name: "aros",
    title: "AROS ROM of 2023-01-04",
    rights: "copyright the AROS Development Team, under the AROS Public License",
    bytes: 1048576,
    sha256: "2cdabb21c08f7550bb0ad9ab6f00ee7688c3836a69081fd2befccf56c4139651",
    carrier: { core: "puae", address: 2798560, gzipped: true },
  },
];

export const firmwareNamed = (name: string): Firmware => CATALOGUE.find((each) => each.name === name)!;

export const carrierPackage = ({ carrier }: Firmware): string => `@emulatorjs/core-${carrier.core}@4.2.3`;
