// Bytes as text, with a letter for each half of one. Unlike base64, it compresses almost as well as the bytes do.

export function toText(bytes: number[]): string {
  return bytes.map((byte) => String.fromCharCode(0x40 | (byte & 15), 0x40 | (byte >> 4))).join("");
}

export function fromText(text: string): Uint8Array<ArrayBuffer> {
  const pairs = new Uint16Array(new TextEncoder().encode(text).buffer);
  const bytes = new Uint8Array(pairs.length);
  for (let i = 0, { length } = pairs; i < length; i++) {
    const pair = pairs[i] as number;
    bytes[i] = (pair & 15) | ((pair >> 4) & 0xf0);
  }
  return bytes;
}
