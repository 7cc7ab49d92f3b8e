pragma circom 2.1.0;

function spin(mood) {
    var turns = 0;
    while (mood == 1) turns++;
    while (mood == 4) log(turns);
    return turns;
}

// Mood 1 loops for ever, 2 assigns `sometimes`, 3 divides by zero, and 4 logs for ever.
template Moody() {
    signal input mood;
    signal output square;
    signal output sometimes;
    signal turns <-- spin(mood);
    signal quotient <-- 6 \ (mood - 3);
    if (mood == 2) sometimes <-- 77;
    square <== mood * mood;
    turns * quotient === 0;
}

component main = Moody();
