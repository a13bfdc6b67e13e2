Definition $T_pow a (z : Z) := if z <? 0 then $T_of 0 else $T_times (Z.to_nat z) a.
Ltac $T_algebra := multiply_out $T_pow $T_times; ring.
