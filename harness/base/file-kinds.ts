/** Files that turn up under the name of a program or a picture, and are neither. */

const HEAD_BYTES = 512;

/** Each is matched against the first bytes, and is too long for a program to start with by chance. */
const KINDS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/git-lfs/, "a Git LFS pointer, not the file itself. Run git lfs pull"],
  [/^PK\cC\cD/, "a zip archive. Give it the extension .zip, or unpack it"],
  [/^7z\xbc\xaf\x27/, "a 7-Zip archive. Unpack it first"],
  [/^Rar!\cZ\cG/, "a RAR archive. Unpack it first"],
  [/^..-lh[0-7d]-/s, "an LHA archive. Unpack it first"],
  [/^.{257}ustar[\0 ]/s, "a tar archive. Unpack it first"],
  [/^\s*<(?:!doctype html|html)\b/i, "a web page, not the file that it links to. Download the raw file"],
];

export const headOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, HEAD_BYTES));

/** Completes "this is …", and says what to do about it. */
export function foreignKind(bytes: Uint8Array): string | undefined {
  const head = headOf(bytes);
  return KINDS.find(([signature]) => signature.test(head))?.[1];
}
