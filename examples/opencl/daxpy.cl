// A driver for a GPU without FP64 refuses this, until its doubles are emulated.
kernel void daxpy(global double *y, global const double *x, double a) {
  size_t i = get_global_id(0);
  y[i] = fma(a, x[i], y[i]);
}
