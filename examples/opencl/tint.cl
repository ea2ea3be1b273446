// tint.cl - Divides each pixel by its alpha, swaps red and blue, and adds it to
// a count that saturates. Clang's IR for it has several forms that no GPU
// takes.

kernel void tint(global float4 *pixels, global uint *counts, uint index) {
  float4 pixel = pixels[index];
  if (!(pixel.w > 0.0f))
    return;
  pixel.x /= pixel.w;
  pixels[index] = pixel.zyxw;

  uint sum = counts[0] + index;
  counts[0] = sum < index ? UINT_MAX : sum;
}
