// A stand-in for libsycl.so that looks for plugins as DPC++ does: beside its own file, with links
// resolved. Its plugins are text files, and it prints what each holds.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

const char pi_version[] = PI_VERSION;

void list_plugins(void) {
  Dl_info self;
  dladdr(pi_version, &self);
  const char *folder = dirname(realpath(self.dli_fname, NULL));
  const char *names[] = {"opencl", "cuda", "hip"};
  for (int i = 0; i < 3; ++i) {
    char path[4096], text[64] = "absent";
    snprintf(path, sizeof path, "%s/libpi_%s.so", folder, names[i]);
    FILE *plugin = fopen(path, "r");
    if (plugin && !fgets(text, sizeof text, plugin)) exit(1);
    printf("%s=%s ", names[i], text);
  }
}
