// An adapter whose every entry point returns the number of its slot in the loader's dispatch table, and a
// program that calls the entry points named by its arguments. TABLES lists TABLE(name, slots).
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <utility>

using EntryPoint = int (*)();

template <int... Slot>
constexpr auto numbered(std::integer_sequence<int, Slot...>) {
  return std::array<EntryPoint, sizeof...(Slot)>{[] { return Slot; }...};
}

int fill(EntryPoint *table, int slots) {
  static const EntryPoint *first_table = table;
  static const auto entry_points = numbered(std::make_integer_sequence<int, 256>());
  for (int i = 0; i < slots; ++i) table[i] = entry_points.at(table - first_table + i);
  return 0;
}

#define TABLE(name, slots) \
  extern "C" int urGet##name##ProcAddrTable(int, EntryPoint *table) { return fill(table, slots); }
TABLES

int main(int count, char **words) {
  void *loader = dlopen(words[1], RTLD_LAZY);
  const auto init = reinterpret_cast<int (*)(int, void *)>(dlsym(loader, "urLoaderInit"));
  if (!init || init(0, nullptr) != 0) return 1;
  // The loader clears some results before it passes a call on, so every argument is room for one.
  const auto call = [&](const char *name) {
    void *room[1], **p = room;
    return reinterpret_cast<int (*)(...)>(dlsym(loader, name))(p, p, p, p, p, p, p, p);
  };
  for (int i = 2; i < count; ++i) std::printf("%s %d\n", words[i], call(words[i]));
}
