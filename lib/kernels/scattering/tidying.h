#pragma once

#include <nfisac/scattering/shell.h>

namespace nfisac {

/*!
 * Gives the same surface with fewer vertices and faces.
 *
 * Vertices at one place become one. Those that shape nothing go: in the middle of a flat panel of
 * one material, or of a straight edge.
 */
void tidy(Shell& shell);

} // namespace nfisac
