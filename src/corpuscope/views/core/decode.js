// Turning a plot's message back into numbers, as `plot.py` has encoded it.

const ARRAYS = {
  u1: Uint8Array,
  u2: Uint16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/**
 * @param {Encoded} value
 * @param {Encoded} scene Has the arrays that `value` refers to by name.
 * @returns {Encoded}
 */
export function decode(value, scene) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => decode(item, scene));
  if (value.$scene) return scene[value.$scene];
  if (value.$infinity) return value.$infinity * Number.POSITIVE_INFINITY;
  if (value.$array) {
    const Type = ARRAYS[/** @type {keyof typeof ARRAYS} */ (value.$array)];
    // The bytes are copied, since they may not be aligned for a typed array.
    const { buffer, byteOffset, byteLength } = value.bytes;
    return new Type(buffer.slice(byteOffset, byteOffset + byteLength));
  }
  const entries = Object.entries(value).map(([key, own]) => [key, decode(own, scene)]);
  return Object.fromEntries(entries);
}

/** @param {Encoded} scene Its marks come last, since they refer to its arrays. */
export function decodeScene({ marks = [], ...others }) {
  const scene = decode(others, {});
  return { ...scene, marks: decode(marks, scene) };
}
