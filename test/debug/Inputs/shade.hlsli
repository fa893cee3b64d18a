float shade(float angle) {
  return tan(angle);
}
