// FLAGS: --passes=opt_split_aggregates,lower_vars_to_ssa
// COUNT 1: OpVariable * Function
// CHECK: OpVariable %_ptr_Function__arr_uint_uint_3 Function
// RUN: 1 0 -> 1 13
#version 450
layout(binding = 0) buffer Data { uint d[]; };
struct Record { uint key; uint table[3]; };
void main() {
  Record first = Record(5u, uint[3](7u, 8u, 9u));
  d[1] = first.key + first.table[d[0]];
}
