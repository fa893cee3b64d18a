// What a module says about itself is tested before a pass relies on it.
// RUN: hlsl-opt --lower-to=resource --split-input-file --verify-diagnostics %s

// expected-error @below {{malformed 'hlsl.facts': "tidy" is not a fact}}
module attributes {hlsl.facts = ["tidy"]} {}

// -----

// expected-error @below {{malformed 'hlsl.facts': expected a list}}
module attributes {hlsl.facts = 1} {}

// -----

// expected-error @below {{malformed 'hlsl.options': unknown field `speed`}}
module attributes {hlsl.options = {speed = 11}} {}

// -----

// expected-error @below {{malformed 'hlsl.options': the profile cs_6_9 is not supported}}
module attributes {hlsl.options = {profile = "cs_6_9"}} {}

// -----

resource.declare @Stray : !resource.sampler
// expected-error @below {{a shader's module cannot hold another module}}
module {}
