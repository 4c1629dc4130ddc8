// The visible list, and the dispatch that takes it: a thread a word of bits. Those have been marked, and their counts
// summed.

import package::common::bindings::load_scratch;
import package::common::layouts::NARROW;
import package::common::maths::stride;
import package::common::scene::user_value;
import package::order::sums::sum_before;
import super::output::{commands, output, tasks_for, write_instance, write_report};

@compute @workgroup_size(NARROW)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let threads = stride(id, workgroups, NARROW);
    let words = output().bit_words;
    var visible = 0u;
    if threads.first == 0u {
        visible = sum_before(output().bit_counts, words, words);
        let count = min(visible, output().instances_room);
        let tasks = tasks_for(count);
        commands.at[output().commands_skip] = tasks.x;
        commands.at[output().commands_skip + 1u] = tasks.y;
        commands.at[output().commands_skip + 2u] = 1u;
        commands.at[output().commands_skip + 3u] = count;
    }
    if workgroup_id.x == 0u {
        write_report(thread, 0u, visible);
    }
    for (var word = threads.first; word < words; word += threads.step) {
        let bits = load_scratch(word);
        if bits == 0u {
            continue;
        }
        let first_slot = 32u * select(word, word - output().late_bits, word >= output().late_bits);
        var index = sum_before(output().bit_counts, words, word);
        for (var rest = bits; rest != 0u; rest &= rest - 1u) {
            write_instance(index, user_value(first_slot + firstTrailingBit(rest)));
            index++;
        }
    }
}
