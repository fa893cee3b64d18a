// One time step of falling particles: structs with methods, a constant buffer, a matrix and an append buffer.
//
// hlsl-run: timeStep = 0.5
// hlsl-run: gravity = 0 -4 0
// hlsl-run: Particles = 0 8 0 1   2 0 0 10    5 1 0 1   0 -2 0 11
// hlsl-run: Bounced = 0
// hlsl-run: Bounced.counter = 0

struct Particle {
  float3 position;
  float mass;
  float3 velocity;
  uint name;

  void advance(float3 force, float time) {
    velocity += force / mass * time;
    position += velocity * time;
  }
};

cbuffer Simulation {
  float3 gravity;
  float timeStep;
};

RWStructuredBuffer<Particle> Particles;
AppendStructuredBuffer<uint> Bounced;

bool bounce(inout Particle particle) {
  if (particle.position.y >= 0)
    return false;
  const float3x3 mirror = {1, 0, 0, 0, -1, 0, 0, 0, 1};
  particle.position = mul(mirror, particle.position);
  particle.velocity = reflect(particle.velocity, float3(0, 1, 0));
  return true;
}

[numthreads(2, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
  Particle particle = Particles[index];
  particle.advance(gravity * particle.mass, timeStep);
  if (bounce(particle))
    Bounced.Append(particle.name);
  Particles[index] = particle;
}
