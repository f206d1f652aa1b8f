/** A fault in what the user gave, with a message that names its cause. It is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = "InputError";
}
