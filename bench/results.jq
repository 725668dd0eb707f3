# Reading the results, and writing numbers. The input is the list of all result files.

def result($name):
    first(.[] | select(.name == $name)) // error("there is no result for \($name); run make bench");

# These take one race.
def row($name): first(.contenders[] | select(.name == $name));
def yardstick($statistic): [.contenders[] | select(.yardstick) | .ns[$statistic]] | min;

# One {broadphase, bodies, median, mean, bytes} for each size; times are nanoseconds a body.
def scaling:
    result("memory").runs as $memory
    | [result("scaling").contenders[]
       | (.name | split(" ") | {broadphase: .[0], bodies: (.[1] | tonumber)}) as $run
       | $run + {median: (.ns.median / $run.bodies), mean: (.ns.mean / $run.bodies),
                 bytes: first($memory[] | select({broadphase, bodies} == $run) | .bytes_a_body)}];

def grouped: round | tostring | gsub("(?<digit>\\d)(?=(\\d{3})+$)"; "\(.digit),");

# One decimal, or none from 100 up.
def figure: if . >= 99.95 then grouped else (. * 10 | round) | "\(. / 10 | floor).\(. % 10)" end;
