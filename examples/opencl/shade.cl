// shade.cl - A kernel in which every work-item repeats work on the arguments.

// Otherwise a device may round otherwise than the host.
#pragma OPENCL FP_CONTRACT OFF

kernel void shade(global float *image, int width, int tile, float near,
                  float far, int inverts) {
  int index = get_global_id(0);
  int x = index % width, y = index / width;
  float scale = 1.0f / (far - near);
  float level = (x / tile + y / (2 * tile) - near) * scale;
  image[index] = inverts ? sqrt(far) - level : level;
}
