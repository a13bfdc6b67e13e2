R"runtime(
// Plain recursion, on vectors of one lane.

template <class Class> INLINE auto lane(typename Class::Atom a) { return Class::load(&a); }
template <class Class, class V> INLINE typename Class::Atom atom(V a) {
  typename Class::Atom stored;
  put<Class>(&stored, a);
  return stored;
}

// The start of this thread's stack, as stack.hpp lays it out.
struct Floor { volatile u64 limit; jmp_buf* exit; long fault; };

INLINE u64 stack_pointer() {
#ifdef __x86_64__
  u64 pointer;
  asm volatile("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
#else
  return (u64)__builtin_frame_address(0);
#endif
}
INLINE Floor* floor_below(u64 pointer) { return (Floor*)(pointer & -kStackAlignment); }

// No frame owns anything, so all can be dropped at once.
[[noreturn]] __attribute__((cold)) OUTLINE static void give_up(long fault) {
  Floor* floor = floor_below(stack_pointer());
  floor->fault = fault;
  _longjmp(*floor->exit, 1);
}
INLINE bool require_room() {
  const u64 pointer = stack_pointer();
  if (pointer < floor_below(pointer)->limit) give_up(kNoRoom);
  return true;
}

template <class Work> OUTLINE static void each_index(long first, long end, Work work) {
  for (long i = first; i < end; ++i) work(i);
}
template <class Work> static long for_each(long first, long end, Work work) {
  jmp_buf exit;
  if (_setjmp(exit) != 0) return floor_below(stack_pointer())->fault;
  floor_below(stack_pointer())->exit = &exit;
  each_index(first, end, work);
  return 0;
}

// On one lane the processor's own flag tells of overflow.
struct Exact : Checked {
#define BY_FLAG(name, builtin) \
  INLINE V name(V a, V b) { \
    i64 result; \
    if (builtin(a[0], b[0], &result)) give_up(kOverflow); \
    return V{result}; \
  }
  BY_FLAG(add, __builtin_add_overflow)
  BY_FLAG(subtract, __builtin_sub_overflow)
  BY_FLAG(multiply, __builtin_mul_overflow)
};
INLINE void require_fit(Exact& exact) {
  if (exact.overflowed()) give_up(kOverflow);
  exact.faults = Exact::V{};
}

// A value that is worked out when it is first needed. It lives in its maker's frame, which outlasts its users.
template <class T> struct Need {
  T (*work)(Need*);
  T value;
  INLINE T get() { return work ? keep((require_room(), work(this))) : value; }
  INLINE T keep(T result) {
    work = nullptr;
    return value = result;
  }
};
template <class T, class Work> struct Later : Need<T> {
  Work own_work;
  INLINE T get() { return this->work ? this->keep(own_work()) : this->value; }
};
template <class T, class Work> INLINE Later<T, Work> later(Work work) {
  return {{[](Need<T>* need) -> T { return static_cast<Later<T, Work>*>(need)->own_work(); }}, work};
}
)runtime"
