<?php

/** @generate-class-entries */

namespace Scope {
    /** Where the running application was set up: the scope of its instance's run(), or else the root. */
    function boot_scope(): \Scope
    {
    }
}
