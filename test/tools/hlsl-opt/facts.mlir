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
